-- An accident is loaded from the latest record of its leading reference; its other records are merged into that one.
with accidents as (
    select
        delivery,
        if(reports.merge_rule is null and reports.record_no = records.record_no, 'loaded', 'merged') as outcome,
        count(*) as records
    from {{ ref('int_accident_records') }} as records
    inner join {{ ref('int_accident_references') }} as reports using (source, reference)
    group by all
),

outcomes as (
    from accidents
    union all
    select delivery, outcome, count(*) from {{ ref('stg_inspections__records') }} where outcome != 'rejected' group by all
    union all
    select delivery, outcome, records from {{ ref('stg_ais__outcomes') }}
    union all
    -- `rejects` holds only a sample of AIS reports, whose full counts are above.
    select delivery, 'rejected', count(*)
    from {{ ref('rejects') }}
    anti join {{ ref('stg_ais__outcomes') }} using (delivery)
    group by all
),

counted as (
    select
        delivery,
        sum(records) filter (outcome = 'loaded') as loaded,
        sum(records) filter (outcome = 'merged') as merged,
        sum(records) filter (outcome not in ('loaded', 'merged')) as rejected
    from outcomes
    group by delivery
)

select
    delivery,
    kind,
    file_name,
    released,
    records,
    -- The other kinds are used as read, so all that their reader did not reject is loaded.
    coalesce(counted.loaded, if(kind = 'accidents', 0, records - coalesce(counted.merged, 0) - coalesce(counted.rejected, 0)))::bigint as loaded,
    coalesce(counted.merged, 0)::bigint as merged,
    coalesce(counted.rejected, 0)::bigint as rejected
from (from {{ ref('stg_deliveries__files') }} union all from {{ ref('stg_deliveries__ais_files') }})
left join counted using (delivery)
order by kind, released, file_name, delivery
