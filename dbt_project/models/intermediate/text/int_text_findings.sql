-- A full report's weather is surer than a summary's. It also names many types of accident, so there the summary leads.
with stated as (
    select
        accident_id,
        arg_min(wind_speed, (source != 'reports', text_hash)) as wind_speed,
        arg_min(wave_height, (source != 'reports', text_hash)) as wave_height,
        arg_min(accident_type, (source = 'reports', text_hash)) as accident_type
    from {{ ref('int_texts') }}
    inner join {{ ref('stg_text__findings') }} using (text_hash)
    where accident_id is not null
    group by accident_id
)

select
    accident_id,
    wind_speed,
    wave_height,
    coalesce(stated.accident_type, learnt.accident_type) as accident_type,
    stated.accident_type is null and learnt.accident_type is not null as type_is_learnt
from stated
left join {{ ref('stg_text__learnt_types') }} as learnt using (accident_id)
