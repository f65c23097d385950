{# A ship's name without case, spacing, punctuation or a leading M/V, M/T or F/V. #}
{% macro name_key(name) -%}
    nullif(replace(regexp_replace({{ plain_words(name) }}, '^(m ?[vts]|f ?v) ', ''), ' ', ''), '')
{%- endmacro %}


{#
    Inside a `group by`: the register entry (source, is_dated, released, value) that gives `field`. Of the entries that
    pass `usable`, it is the one with the highest `precedence`.
#}
{% macro best_entry(field, usable='true') -%}
    arg_max(
        {'source': entries.source, 'is_dated': entries.is_dated, 'released': entries.released, 'value': entries.{{ field }}},
        entries.precedence
    ) filter (entries.{{ field }} is not null and {{ usable }})
{%- endmacro %}


{% test periods_do_not_overlap(model, key) %}
    select * from {{ model }}
    qualify valid_from <= max(valid_to) over (
        partition by {{ key }} order by valid_from rows between unbounded preceding and 1 preceding
    )
{% endtest %}
