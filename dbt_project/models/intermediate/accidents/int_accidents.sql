with known as (
    select
        accident_id,
        {{ columns_from_values({
            'occurred_on': 'date', 'occurred_month': 'date', 'occurred_year': 'integer', 'local_time': 'time',
            'latitude': 'double', 'longitude': 'double', 'accident_type': 'varchar', 'place': 'varchar',
        }) }}
    from {{ with_corrections(ref('int_accident_values')) }}
    where ship_no = 0
    group by accident_id
)

select
    accident_id,
    reports.source,
    reports.reference,
    coalesce(known.occurred_on, known.occurred_month) as occurred_on,
    case
        when known.occurred_on is not null then 'day'
        when known.occurred_month is not null then 'month'
        when known.occurred_year is not null then 'year'
    end as date_precision,
    coalesce(year(known.occurred_on), year(known.occurred_month), known.occurred_year)::integer as occurred_year,
    -- Without the day, an hour would send the weather look-up to the first of the month.
    if(known.occurred_on is null, null, known.local_time) as local_time,
    if(known.longitude is null, null, known.latitude) as latitude,
    if(known.latitude is null, null, known.longitude) as longitude,
    accident_type,
    known.place,
    records.layout = 'mapped' as is_mapped
from {{ ref('int_accident_references') }} as reports
inner join {{ ref('int_accident_records') }} as records using (record_no)
left join known using (accident_id)
where reports.merge_rule is null
