{% set circumstances = {
    'waters': 'varchar', 'time_of_day': 'varchar', 'wind_speed': 'double', 'wave_height': 'double',
    'port_distance': 'double', 'sea_area': 'varchar', 'equipment_failure': 'varchar', 'sar_support': 'varchar',
    'poor_emergency_preparedness': 'varchar', 'poor_communication': 'varchar', 'poor_lookout': 'varchar',
    'fatigue': 'varchar', 'crew_incompetence': 'varchar', 'assessment_failure': 'varchar',
    'accident_type': 'varchar', 'severity': 'varchar',
} %}

with fused as (
    select
        accident_id,
        {{ columns_from_values(circumstances) }},
        list(field order by field) filter (source = 'narrative') as from_narrative
    from {{ ref('fct_accident_values') }}
    where ship_no = 0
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
    coalesce(fused.from_narrative, []) as from_narrative,
    coalesce(subject.from_later_register, []) as from_later_register
from {{ ref('int_accidents') }} as accidents
left join fused using (accident_id)
left join (select * from {{ ref('fct_accident_ships') }} where is_subject) as subject using (accident_id)
order by accident_id
