{# The number if it has seven digits and the last is the IMO check digit, else NULL. #}
{% macro valid_imo(number) -%}
    if(
        {{ number }} between 1000000 and 9999999 and (
            {%- for weight in range(2, 8) %}
            {{ '+' if not loop.first }} {{ number }} // {{ 10 ** (weight - 1) }} % 10 * {{ weight }}
            {%- endfor %}
        ) % 10 = {{ number }} % 10,
        {{ number }},
        null
    )
{%- endmacro %}


{# The number if it has the form of a ship station's MMSI (nine digits, the first 2 to 7), else NULL. #}
{% macro valid_mmsi(number) -%}
    if({{ number }} between 200000000 and 799999999, {{ number }}, null)
{%- endmacro %}
