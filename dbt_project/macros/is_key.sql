{# Fails on repeated or empty keys. One test does both, since each test costs time in every run. #}
{% test is_key(model, columns) %}
    {% set quoted = '"' ~ columns | join('", "') ~ '"' %}
    select {{ quoted }}
    from {{ model }}
    group by all
    having count(*) > 1 {% for column in columns %} or "{{ column }}" is null {% endfor %}
{% endtest %}
