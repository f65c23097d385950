with ships as (
    select delivery, "row", flag, ship_type, class_society from {{ ref('stg_gisis__ships') }}
    union all
    select delivery, "row", flag, ship_type, class_society from {{ source('landing', 'accident_record_ships') }}
),

records as (
    select delivery, "row", severity, event as accident_type, location as waters, light as time_of_day
    from {{ ref('int_accident_records') }}
),

uses as (
    select field, words, count(distinct (delivery, "row")) as records
    from (
        from (unpivot records on severity, accident_type, waters, time_of_day into name field value words)
        union all
        from (unpivot ships on flag, ship_type, class_society into name field value words)
    )
    group by all
)

select translated.*, uses.records
from uses
inner join {{ translate_fields('select field, words from uses') }} as translated using (field, words)
