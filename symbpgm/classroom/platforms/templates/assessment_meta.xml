<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <description>{{ description }}</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ points }}</points_possible>
  <shuffle_answers>false</shuffle_answers>
  {# The feedback holds the worked solution, which no student should see before the instructor allows it. #}
  <hide_results>always</hide_results>
  <show_correct_answers>false</show_correct_answers>
  <allowed_attempts>1</allowed_attempts>
</quiz>
