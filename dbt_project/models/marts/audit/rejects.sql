with reasons as (
    select delivery, "row", groups.reject_reason as reason
    from {{ ref('int_accident_records') }}
    inner join {{ ref('int_reference_groups') }} as groups using (source, reference)
    where groups.reject_reason is not null
)

select delivery, "row", reason, delivered from {{ ref('stg_deliveries__rejects') }}
union all
select delivery, "row", reason, delivered from {{ ref('stg_ais__rejects') }}
union all
select delivery, "row", 'dated after the release', json_object('imo', imo, 'date', inspected_on)::varchar
from {{ ref('stg_inspections__records') }}
where outcome = 'rejected'
union all
select delivery, "row", min(reject_reason), json_object('year', min(year), 'ships', arg_min(ships, year))::varchar
from {{ ref('stg_exposure__counts') }}
where reject_reason is not null
group by delivery, "row"
union all
select delivery, "row", if(records.reference is null, 'no reference', reasons.reason) as reason, records.delivered
from {{ ref('stg_accidents__records') }} as records
left join reasons using (delivery, "row")
where records.reference is null or reasons.reason is not null
order by delivery, "row"
