-- Only filled, sound values compete, so a later release erases nothing by leaving a field empty or vague.
select source, reference, slot, field, value, record_no, is_vague
from {{ ref('int_record_values') }}
where value is not null
qualify row_number() over (
    partition by source, reference, slot, field
    order by is_vague, delivery_no desc, {{ gravity('field', 'value') }} desc, record_no desc, value desc
) = 1
