-- Of merged references with different dates, one whose narrative repeats its date is believed.
with confirmed as (
    select source, reference
    from {{ ref('int_accident_records') }}
    semi join (from {{ ref('int_accident_references') }} qualify count(*) over (partition by accident_id) > 1) using (source, reference)
    where contains(
        regexp_replace(lower(narrative), '\b0?(\d\d?)(?:st|nd|rd|th)?\W*(?:of )?([a-z]{3})[a-z]*\W*(?:of )?(\d{4})', '<\1\2\3>', 'g'),
        lower(strftime(occurred_on, '<%-d%b%Y>'))
    )
),

candidates as (
    select
        reports.accident_id,
        if(slot = 'accident', 0, ships.ship_no) as ship_no,
        given.field,
        given.value,
        given.source,
        given.record_no,
        given.is_vague,
        reports.reference_no,
        field in ('occurred_on', 'local_time') and (source, reference) in (select (source, reference) from confirmed) as is_confirmed,
        {{ gravity('field', 'value') }} as gravity
    from {{ ref('int_reference_values') }} as given
    inner join {{ ref('int_accident_references') }} as reports using (source, reference)
    left join {{ ref('int_accident_ship_slots') }} as ships using (source, reference, slot)
    where field != 'name_key' and not reports.is_superseded
),

-- The gravest consequence of any report counts. Sources grade differently, so severity is the gravest in the leading
-- source. Other fields follow the order of the references.
best as (
    select accident_id, ship_no, field, value, source, record_no, 'reported' as method
    from candidates
    where ship_no is not null
    qualify row_number() over (
        partition by accident_id, ship_no, field
        order by is_vague, if(field = 'severity', 0, gravity) desc, source != 'gisis', source, gravity desc,
            is_confirmed desc, reference_no, record_no desc, value
    ) = 1
)

-- Where a death or an injury is recorded, a count of 0 is a form left empty.
select * from best
window accident as (partition by accident_id)
qualify not (
    field = 'deaths' and value = '0' and bool_or(field = 'loss_of_life' and value = 'yes') over accident
    or field = 'injuries' and value = '0' and bool_or(field = 'injury' and value = 'yes') over accident
)
