{% macro html(tag, content) %}
<{{ tag }} format="html"><text>{{ content.text }}</text>
{%- for name, data in content.files %}<file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>{% endfor -%}
</{{ tag }}>
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for path, questions in categories.items() %}
  <question type="category"><category><text>{{ printable(path) }}</text></category></question>
{% for question in questions %}
  <question type="{{ question.kind }}">
    <name><text>{{ question.name }}</text></name>
    {{ html("questiontext", question.text) }}
    {{ html("graderinfo" if question.kind == "essay" else "generalfeedback", question.solution) }}
    <defaultgrade>{{ question.points }}</defaultgrade>
{% if question.kind == "essay" %}
    <responseformat>plain</responseformat>
{% endif %}
{% for choice in question.choices %}
    <answer fraction="{{ choice.grade }}"><text>{{ choice.value }}</text>
    {%- if choice.tolerance is not none %}<tolerance>{{ choice.tolerance }}</tolerance>{% endif -%}
    <feedback format="html"><text>{{ choice.feedback }}</text></feedback></answer>
{% endfor %}
  </question>
{% endfor %}
{% endfor %}
</quiz>
