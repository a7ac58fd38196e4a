<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="symbpgm" version="1" xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2" xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata><schema>ADL SCORM</schema><schemaversion>1.2</schemaversion></metadata>
  <organizations default="practice">
    <organization identifier="practice">
      <title>{{ title[:200] }}</title>
      <item identifier="item" identifierref="page"><title>{{ title[:200] }}</title></item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="index.html">
{% for name in names %}
      <file href="{{ name }}"/>
{% endfor %}
    </resource>
  </resources>
</manifest>
