with held as (
    select distinct accident_id, accidents.source, accidents.occurred_year as year, records.released
    from {{ ref('int_accident_records') }} as records
    inner join {{ ref('fct_accident_references') }} as reports using (source, reference)
    inner join {{ ref('fct_accidents') }} as accidents using (accident_id)
    where accidents.occurred_year is not null and records.source = accidents.source
),

arrivals as (
    select *, released = min(released) over (partition by accident_id) as is_new from held
)

select
    source,
    released,
    year,
    count(*) as records,
    (sum(count(*) filter (is_new)) over (partition by source, year order by released))::bigint as known
from arrivals
group by source, released, year
order by source, released, year
