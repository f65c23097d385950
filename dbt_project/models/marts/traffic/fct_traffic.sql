{{ config(tags=['traffic']) }}

with grid as (
    select distinct cell_degrees, period_hours from {{ ref('stg_ais__features') }}
),

recorded as (
    select min(occurred_on) as since, max(occurred_on) as until from {{ ref('fct_accidents') }}
),

accidents as (
    select
        {{ period_of('places.utc_time', 'period_hours') }} as period_start,
        {{ cell_of('fct_accidents.latitude', 'cell_degrees') }} as cell_y,
        {{ cell_of('fct_accidents.longitude', 'cell_degrees') }} as cell_x,
        count(*) as accidents
    from {{ ref('fct_accidents') }} as fct_accidents
    join {{ ref('stg_places__accidents') }} as places using (accident_id)
    cross join grid
    group by all
)

select
    features.* exclude (cell_degrees, period_hours),
    coalesce(accidents.accidents, case when period_start::date between since and until then 0 end) as accidents
from {{ ref('stg_ais__features') }} as features
left join accidents using (period_start, cell_y, cell_x)
cross join recorded
