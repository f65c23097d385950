{# One entry of a list that is unnested into rows of (field, delivered, value, rule). #}
{% macro claim(field, delivered, value, rule='null') -%}
    {
        'field': '{{ field }}',
        'delivered': ({{ delivered }})::varchar,
        'value': ({{ value }})::varchar,
        'rule': ({{ rule }})::varchar
    }
{%- endmacro %}


{# Turns rows of (field, value) back into typed columns, inside a `group by`. #}
{% macro columns_from_values(types) -%}
    {% for field, type in types.items() -%}
        (any_value(value) filter (field = '{{ field }}'))::{{ type }} as {{ field }}{{ ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}


{# `relation`, keyed by (accident_id, ship_no, field), with the analyst's values in place of the sources'. #}
{% macro with_corrections(relation) -%}
(
    select
        accident_id,
        ship_no,
        field,
        if(analyst.line is null, given.value, analyst.value) as value,
        if(analyst.line is null, given.source, 'analyst') as source,
        if(analyst.line is null, given.record_no, null) as record_no,
        if(analyst.line is null, given.method, analyst.reason) as method,
        if(analyst.line is null, null, given.value) as replaced
    from {{ relation }} as given
    full join {{ ref('int_analyst_values') }} as analyst using (accident_id, ship_no, field)
)
{%- endmacro %}


{# Where two reports of one standing differ, the higher number wins: each tells of the harm to its own ship or people. #}
{% macro gravity(field, value) -%}
    case
        when {{ field }} = 'severity' then list_position(['less_serious', 'serious', 'very_serious'], {{ value }})
        when {{ field }} in ('deaths', 'injuries') then try_cast({{ value }} as integer)
        when {{ field }} in ('loss_of_life', 'injury', 'total_loss', 'pollution') then ({{ value }} = 'yes')::integer
        else 0
    end
{%- endmacro %}
