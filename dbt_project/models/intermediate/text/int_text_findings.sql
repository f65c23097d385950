{% set factors = [
    'equipment_failure', 'sar_support', 'poor_emergency_preparedness', 'poor_communication', 'poor_lookout', 'fatigue',
    'crew_incompetence', 'assessment_failure',
] %}

with factors as (
    select
        accident_id,
        -- One text that cites a factor outweighs others that do not, and 'cited' sorts first.
        {% for factor in factors -%}
        min(state) filter (factor = '{{ factor }}') as {{ factor }},
        {% endfor %}
    from {{ ref('fct_text_factors') }}
    group by accident_id
),

-- A full report's weather is surer than a summary's. It also names many types of accident, so there the summary leads.
stated as (
    select
        accident_id,
        arg_min(wind_speed, (source != 'reports', text_hash)) as wind_speed,
        arg_min(wave_height, (source != 'reports', text_hash)) as wave_height,
        arg_min(accident_type, (source = 'reports', text_hash)) as accident_type
    from {{ ref('int_texts') }}
    inner join {{ source('derived', 'text_findings') }} using (text_hash)
    where accident_id is not null
    group by accident_id
)

select accident_id, {{ factors | join(', ') }}, wind_speed, wave_height, accident_type
from stated
left join factors using (accident_id)
