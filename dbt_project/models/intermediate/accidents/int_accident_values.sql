with merged as (
    select accident_id, source, reference, occurred_on, list(occurred_on) over (partition by accident_id) as days
    from {{ ref('int_accident_references') }}
    inner join {{ ref('int_references') }} using (source, reference)
    qualify len(days) > 1
),

-- Whose date to believe. A narrative that repeats its own date has the same author, and so proves least.
dated as (
    select
        source,
        reference,
        list_filter(days, lambda day: regexp_matches(story, strftime(day,
            '(?i)\b(0?%-d(st|nd|rd|th)?\W*(of )?%b[a-z]*|%b[a-z]*\W*0?%-d(st|nd|rd|th)?)\W*(of )?%Y'
        ))) as days_named,
        list_contains(days_named, occurred_on) as repeats_date,
        len(days_named) > 0 and not repeats_date as gives_way,
        list_max(days) - list_min(days) > 1 and (source, reference) in (
            select (source, reference) from {{ ref('int_reference_values') }} where field = 'total_loss' and value = 'yes'
        ) as records_loss
    from merged
    inner join (
        select source, reference, string_agg(narrative, ' ') as story from {{ ref('int_accident_records') }} group by all
    ) using (source, reference)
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
        if(field in ('occurred_on', 'local_time'), [gives_way is not true, records_loss is true, repeats_date is true], null) as credit,
        {{ gravity('field', 'value') }} as gravity
    from {{ ref('int_reference_values') }} as given
    inner join {{ ref('int_accident_references') }} as reports using (source, reference)
    left join dated using (source, reference)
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
            credit desc, reference_no, record_no desc, value
    ) = 1
)

-- Where a death or an injury is recorded, a count of 0 is a form left empty.
select * from best
window accident as (partition by accident_id)
qualify not (
    field = 'deaths' and value = '0' and bool_or(field = 'loss_of_life' and value = 'yes') over accident
    or field = 'injuries' and value = '0' and bool_or(field = 'injury' and value = 'yes') over accident
)
