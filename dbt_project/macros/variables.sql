{# Whether a number lies within the declared bounds of a variable. #}
{% macro within_bounds(variable, number) -%}
    ({{ number }} between (select low from {{ ref('stg_home__variables') }} where name = '{{ variable }}')
        and (select high from {{ ref('stg_home__variables') }} where name = '{{ variable }}'))
{%- endmacro %}


{#
    A post-hook. The contract fixes a mart's built-in columns, and this adds one for each of the home's own variables.
    The analyst's value goes first, then the ship's, then its accident's.
#}
{% macro add_own_variables(ship_no) -%}
    {% set variables = ref('stg_home__variables') %}
    {% set given = ref('fct_accident_values') %}
    {% set own = run_query(
        "select name, kind from " ~ variables ~ " where own and not built_in order by position"
    ) if execute else [] %}
    {% if own | length %}
    create or replace table {{ this }} as
    select
        mart.*,
        {% for name, kind in own -%}
        (
            select arg_max_null(value, (source = 'analyst', ship_no)) from {{ given }} as given
            where given.accident_id = mart.accident_id and given.field = '{{ name }}' and given.ship_no in (0, {{ ship_no }})
        )::{{ 'double' if kind == 'number' else 'varchar' }} as "{{ name }}",
        {% endfor %}
    from {{ this }} as mart
    order by mart.rowid
    {% endif %}
{%- endmacro %}
