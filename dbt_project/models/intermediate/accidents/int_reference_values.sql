-- Only filled, sound values compete, so a later release erases nothing by leaving a field empty.
select source, reference, slot, field, max((record_no, value))[2] as value, max(record_no) as record_no
from {{ ref('int_record_values') }}
where value is not null
group by all
