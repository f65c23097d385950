{# Flat-earth geometry, good over the few miles between two positions. #}

{% macro wrap_longitude(degrees) -%}
    (({{ degrees }}) - 360 * floor((({{ degrees }}) + 180) / 360))
{%- endmacro %}

{% macro miles_per_degree_east(latitude) -%}
    (60 * greatest(cos(radians({{ latitude }})), 0.01))
{%- endmacro %}

{% macro miles_east(a, b) -%}
    ({{ wrap_longitude(b ~ 'longitude - ' ~ a ~ 'longitude') }}
        * {{ miles_per_degree_east('(' ~ a ~ 'latitude + ' ~ b ~ 'latitude) / 2') }})
{%- endmacro %}

{% macro miles_north(a, b) -%}
    (({{ b }}latitude - {{ a }}latitude) * 60)
{%- endmacro %}

{# The nudge keeps 40.3 in cell 403 of a 0.1 degree grid: in floating point, 40.3 / 0.1 is just under 403. #}
{% macro cell_of(degrees, size) -%}
    floor({{ degrees }} / {{ size }} + 1e-9)::integer
{%- endmacro %}

{% macro floor_time(moment, minutes) -%}
    make_timestamp(epoch_us({{ moment }}) - epoch_us({{ moment }}) % ({{ minutes }} * 60000000::bigint))
{%- endmacro %}

{% macro period_of(moment, hours) -%}
    {{ floor_time(moment, hours ~ ' * 60') }}
{%- endmacro %}
