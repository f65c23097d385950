-- Only filled, sound values compete, so a later release erases nothing by leaving a field empty or vague.
-- Files of one release may each tell of some of the ships, so there the gravest consequence counts.
select source, reference, slot, field, value, record_no, is_vague
from (select *, {{ gravity('field', 'value') }} as gravity from {{ ref('int_record_values') }} where value is not null)
qualify row_number() over (
    partition by source, reference, slot, field
    order by is_vague, release_no desc, if(field = 'severity', 0, gravity) desc, delivery_no desc, gravity desc,
        record_no desc, value desc
) = 1
