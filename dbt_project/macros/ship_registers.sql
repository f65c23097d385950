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


{# Whether the class society of these words joined IACS after the day, or had left it. #}
{% macro outside_iacs(words, day) -%}
    (
        select not bool_or({{ day }} between coalesce(spell.member_from, {{ day }}) and coalesce(spell.member_to, {{ day }}))
        from {{ ref('iacs_members') }} as spell
        where regexp_matches({{ plain_words(words) }}, '\b(' || spell.names || ')\b')
    ) is true
{%- endmacro %}


{# The state of a class society on a day. The other states name one society, whether or not it is a member. #}
{% macro class_on(state, words, day) -%}
    if({{ state }} = 'other_iacs' and {{ outside_iacs(words, day) }}, 'non_iacs', {{ state }})
{%- endmacro %}


{% macro is_open_register(flag, day) -%}
    {{ flag }} in (
        select listed.flag from {{ ref('open_registers') }} as listed
        where {{ day }} between coalesce(listed.listed_from, {{ day }}) and coalesce(listed.listed_to, {{ day }})
    )
{%- endmacro %}
