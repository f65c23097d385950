with candidates as (
    select
        reports.accident_id,
        if(slot = 'accident', 0, ships.ship_no) as ship_no,
        given.field,
        given.value,
        given.source,
        given.record_no,
        reports.reference_no,
        if(field = 'severity', list_position(['less_serious', 'serious', 'very_serious'], value), 0) as gravity
    from {{ ref('int_reference_values') }} as given
    inner join {{ ref('int_accident_references') }} as reports using (source, reference)
    left join {{ ref('int_accident_ship_slots') }} as ships using (source, reference, slot)
    where field != 'name_key'
)

-- The leading source goes first. Within it the gravest severity wins, since each state reports the harm to its own
-- ship or people; other fields follow the order of the references.
select accident_id, ship_no, field, value, source, record_no, 'reported' as method
from candidates
where ship_no is not null
qualify row_number() over (
    partition by accident_id, ship_no, field order by source != 'gisis', source, gravity desc, reference_no, record_no desc, value
) = 1
