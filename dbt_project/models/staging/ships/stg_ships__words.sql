with uses as (
    select field, words, count(*) as records
    from (
        unpivot (select flag, ship_type, class_society from {{ source('landing', 'ships') }})
        on flag, ship_type, class_society into name field value words
    )
    group by all
)

select translated.*, uses.records
from uses
inner join {{ translate_fields('select field, words from uses') }} as translated using (field, words)
