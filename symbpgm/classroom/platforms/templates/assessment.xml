{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro question(item, points) %}
      <item ident="{{ item.id }}" title="{{ item.name }}">
        <itemmetadata><qtimetadata>{{ field("question_type", item.kind) }}{{ field("points_possible", points) }}</qtimetadata></itemmetadata>
        <presentation>
          <material><mattext texttype="text/html">{{ item.text }}</mattext></material>
{% if item.kind == "true_false_question" %}
          <response_lid ident="response1" rcardinality="Single"><render_choice>
{% for word in ("True", "False") %}
            <response_label ident="{{ item.id }}-{{ word }}"><material><mattext texttype="text/plain">{{ word }}</mattext></material></response_label>
{% endfor %}
          </render_choice></response_lid>
{% else %}
          <response_str ident="response1" rcardinality="Single">
            <render_fib{% if item.numbers %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib>
          </response_str>
{% endif %}
        </presentation>
        <resprocessing>
          <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% if item.solution %}
          <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% endif %}
          <respcondition continue="No">
{% if item.kind == "essay_question" %}
            <conditionvar><other/></conditionvar>
{% elif item.numbers %}
            <conditionvar><or>
              <varequal respident="response1">{{ item.numbers[0] }}</varequal>
              <and><vargte respident="response1">{{ item.numbers[1] }}</vargte><varlte respident="response1">{{ item.numbers[2] }}</varlte></and>
            </or></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
{% else %}
            <conditionvar><varequal respident="response1">{{ item.id }}-{{ item.holds }}</varequal></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
{% endif %}
          </respcondition>
        </resprocessing>
{% if item.solution %}
        <itemfeedback ident="general_fb"><flow_mat><material><mattext texttype="text/html">{{ item.solution }}</mattext></material></flow_mat></itemfeedback>
{% endif %}
      </item>
{%- endmacro -%}

<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ id }}" title="{{ title }}">
    <qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
    <section ident="root_section">
{% for group in groups %}
{% if group.items | length == 1 %}
{{ question(group.items[0], group.points) }}
{% else %}
      <section ident="{{ group.id }}" title="{{ group.name }}">
        <selection_ordering><selection>
          <selection_number>1</selection_number>
          <selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension>
        </selection></selection_ordering>
{% for item in group.items %}
{{ question(item, group.points) }}
{% endfor %}
      </section>
{% endif %}
{% endfor %}
    </section>
  </assessment>
</questestinterop>
