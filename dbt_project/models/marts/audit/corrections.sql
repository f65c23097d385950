with reports as (
    select * from {{ ref('int_accident_references') }}
),

accidents as (
    select accident_id, source, reference from {{ ref('int_accidents') }}
),

chosen as (
    select accident_id, field, value from {{ ref('int_accident_values') }} where field in ('severity', 'occurred_on')
),

changes as (
    -- A fault that several deliveries repeat is listed once, at its latest record.
    select source, reference, field, delivered as old, value as new, rule, max(record_no) as record_no
    from (
        from {{ ref('int_record_values') }}
        union all by name
        select source, reference, record_no, field, old as delivered, rule
        from {{ ref('stg_accidents__corrections') }}
        inner join {{ ref('int_accident_records') }} using (delivery, "row")
    )
    where rule is not null
    group by all

    union all by name
    select reports.source, reports.reference, 'reference' as field, reports.reference as old, accidents.reference as new,
        'merged: ' || merge_rule as rule
    from reports
    inner join accidents using (accident_id)
    where merge_rule is not null

    union all by name
    select own.source, own.reference, own.field, own.value as old, chosen.value as new, own.record_no,
        case
            when is_superseded then 'merged: a deleted reference has no say'
            when field = 'severity' then 'merged: the gravest severity in the leading source wins'
            else 'merged: the date that the reports support best wins, or else the leading one'
        end as rule
    from {{ ref('int_reference_values') }} as own
    inner join reports using (source, reference)
    inner join chosen using (accident_id, field)
    where own.value != chosen.value

    union all by name
    select source, reference, 'reference' as field, reference as old, record_no,
        'deleted by the source: absent from ' || absent_from as rule
    from reports
    where absent_from is not null

    union all by name
    -- Files of one release have no order, so what the one that was passed over says is shown. Names are
    -- compared without case or punctuation.
    select source, reference, replace(field, 'name_key', 'name') as field, other.value as old, kept.value as new, max(other.record_no) as record_no,
        'conflict: ' || kept.file_name || ', of the same date, says otherwise' as rule
    from (
        select given.*, records.release_no, records.delivery_no, records.file_name
        from {{ ref('int_reference_values') }} as given
        inner join {{ ref('int_accident_records') }} as records using (record_no)
    ) as kept
    inner join {{ ref('int_record_values') }} as other using (source, reference, slot, field, release_no)
    where other.delivery_no != kept.delivery_no and other.value != kept.value and field != 'name'
    group by all

    union all by name
    select accidents.source, accidents.reference, field, reported.value as old, fused.value as new, fused.method as rule,
        coalesce(reported.record_no, fused.record_no) as record_no
    from {{ ref('int_fused_values') }} as fused
    inner join accidents using (accident_id)
    left join {{ ref('int_accident_values') }} as reported using (accident_id, ship_no, field)
    where field in ('severity', 'waters', 'accident_type') and fused.method != 'reported' and fused.source != 'analyst'
        and coalesce(fused.value != reported.value, field = 'severity')

    union all by name
    select accidents.source, accidents.reference, field, replaced as old, value as new, 'analyst: ' || method as rule
    from {{ ref('int_fused_values') }} as fused
    inner join accidents using (accident_id)
    where fused.source = 'analyst'
)

select changes.reference as record, field, old, new, rule, changes.source, accident_id, records.delivery, records."row"
from changes
left join reports using (source, reference)
left join {{ ref('int_accident_records') }} as records on changes.record_no = records.record_no
union all by name
select file_name || ', row ' || "row" as record, field, old, rule, source, delivery, "row"
from {{ ref('stg_ships__corrections') }}
inner join {{ ref('stg_deliveries__files') }} using (delivery)
order by all
