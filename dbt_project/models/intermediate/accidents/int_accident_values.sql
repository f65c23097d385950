with candidates as (
    select
        reports.accident_id,
        if(slot = 'accident', 0, ships.ship_no) as ship_no,
        given.field,
        given.value,
        given.source,
        given.record_no,
        given.is_vague,
        reports.reference_no,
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
        order by is_vague, if(field = 'severity', 0, gravity) desc, source != 'gisis', source, gravity desc, reference_no,
            record_no desc, value
    ) = 1
)

-- Where a death or an injury is recorded, a count of 0 is a form left empty.
select * from best
window accident as (partition by accident_id)
qualify not (
    field = 'deaths' and value = '0' and bool_or(field = 'loss_of_life' and value = 'yes') over accident
    or field = 'injuries' and value = '0' and bool_or(field = 'injury' and value = 'yes') over accident
)
