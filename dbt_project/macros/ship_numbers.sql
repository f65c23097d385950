{# The number if it has seven digits and the last is the IMO check digit, and is no placeholder; else NULL. #}
{% macro valid_imo(number) -%}
    if(
        {{ number }} between 1000000 and 9999999 and {{ number }} not in (1234567, 1111117, 5555555, 9999993) and (
            {%- for weight in range(2, 8) %}
            {{ '+' if not loop.first }} {{ number }} // {{ 10 ** (weight - 1) }} % 10 * {{ weight }}
            {%- endfor %}
        ) % 10 = {{ number }} % 10,
        {{ number }},
        null
    )
{%- endmacro %}


{#
    The number if it has the form of a ship station's MMSI (nine digits, the first 2 to 7), else NULL. A country's digits
    before six zeros, and one digit nine times, are placeholders.
#}
{% macro valid_mmsi(number) -%}
    if(
        {{ number }} between 200000000 and 799999999 and {{ number }} % 1000000 > 0 and {{ number }} % 111111111 > 0,
        {{ number }},
        null
    )
{%- endmacro %}
