{{ config(post_hook="{{ add_own_variables(1) }}") }}

{# The contract names the columns that are pivoted from the accident's values: all from `waters` to `severity`. #}
{% set circumstances = {} %}
{% if execute %}
    {% set names = model.columns.keys() | list %}
    {% for name in names[names.index('waters'):names.index('severity') + 1] %}
        {% do circumstances.update({name: model.columns[name].data_type}) %}
    {% endfor %}
{% endif %}

with fused as (
    select
        accident_id,
        {{ columns_from_values(circumstances) }},
        list(field order by field) filter (source = 'narrative') as from_narrative,
        bool_or(field = 'accident_type' and method = 'learnt') as type_is_learnt
    from {{ ref('fct_accident_values') }}
    where ship_no = 0
    group by accident_id
),

narratives as (
    select accident_id, string_agg(narrative, chr(10) || chr(10) order by source != 'gisis', source) as narrative
    from {{ ref('int_accident_narratives') }}
    group by accident_id
)

select
    accident_id,
    accidents.source,
    accidents.reference,
    accidents.occurred_on,
    accidents.date_precision,
    accidents.occurred_year,
    accidents.local_time,
    accidents.latitude,
    accidents.longitude,
    subject.name as ship_name,
    subject.imo,
    subject.ship_type,
    subject.ship_age,
    coalesce(subject.ship_age_estimated, false) as ship_age_estimated,
    subject.gross_tonnage,
    subject.class_society,
    subject.imo_band,
    subject.flag,
    subject.has_imo_number,
    {% for field in circumstances -%}
    fused.{{ field }},
    {% endfor -%}
    narratives.narrative,
    coalesce(fused.from_narrative, []) as from_narrative,
    coalesce(fused.type_is_learnt, false) as type_is_learnt,
    coalesce(subject.from_later_register, []) as from_later_register
from {{ ref('int_accidents') }} as accidents
left join fused using (accident_id)
left join narratives using (accident_id)
left join (select * from {{ ref('fct_accident_ships') }} where is_subject) as subject using (accident_id)
order by accident_id
