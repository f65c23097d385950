with words as (
    select field, words, state from {{ ref('int_accident_words') }}
),

worded as (
    select *, {{ vocabulary_of("'accident_type'", 'layout') }} as event_vocabulary from {{ ref('int_accident_records') }}
),

records as (
    select
        records.*,
        severities.state as severity_state,
        events.state as accident_type,
        waters.state as waters,
        lights.state as time_of_day,
        case
            when occurred_on <= date '1900-01-01' then '1900-01-01 stands for an unknown date'
            when occurred_on > released + 1 or occurred_year > year(released) then 'date after the release'
            when occurred_on is null and occurred_year is null then 'unreadable date'
        end as date_fault,
        case
            when latitude is null or longitude is null then 'unreadable position'
            when abs(latitude) > 90 or abs(longitude) > 180 then 'position out of range'
            when latitude = 0 and longitude = 0 then '0, 0 stands for an unknown position'
        end as position_fault,
        coalesce(position_text, nullif(concat_ws(' ', latitude, longitude), '')) as delivered_position,
        records.source = 'gisis' and records.severity ilike 'marine incident'
        and bool_or(records.severity ilike 'unspecified') over (partition by records.source, records.reference)
            as has_default_severity,
        {{ within_bounds('wind_speed', 'wind_speed') }} as is_sound_wind_speed,
        {{ within_bounds('wave_height', 'wave_height') }} as is_sound_wave_height,
        harm.* exclude (record_no)
    from worded as records
    inner join {{ ref('int_record_consequences') }} as harm using (record_no)
    left join words as severities on severities.field = 'severity' and records.severity = severities.words
    left join words as events on events.field = records.event_vocabulary and records.event = events.words
    left join words as waters on waters.field = 'waters' and records.location = waters.words
    left join words as lights on lights.field = 'time_of_day' and records.light = lights.words
),

of_accidents as (
    select
        record_no,
        source,
        reference,
        'accident' as slot,
        unnest([
            {{ claim('occurred_on', 'coalesce(date_text, occurred_on::varchar)',
                "if(date_fault is null and date_precision is distinct from 'month', occurred_on, null)",
                "coalesce(date_fault, if(occurred_on is null, 'unreadable date', null))") }},
            {{ claim('occurred_month', 'date_text', "if(date_fault is null and date_precision = 'month', occurred_on, null)") }},
            {{ claim('occurred_year', 'occurred_year', 'if(date_fault is null and occurred_on is null, occurred_year, null)',
                'if(occurred_on is null, date_fault, null)') }},
            {{ claim('local_time', 'local_time', 'try_cast(local_time as time)',
                "if(try_cast(local_time as time) is null, 'unreadable time', null)") }},
            {{ claim('latitude', 'delivered_position', 'if(position_fault is null, latitude, null)', 'position_fault') }},
            {{ claim('longitude', 'delivered_position', 'if(position_fault is null, longitude, null)', 'position_fault') }},
            {{ claim('severity', 'severity', 'if(has_default_severity, null, severity_state)',
                "if(has_default_severity, 'GISIS''s default for a severity that was never graded', null)") }},
            {{ claim('accident_type', 'event', "if(is_missing_ship, 'sinking', accident_type)",
                "if(is_missing_ship, 'the ship, not a person, was missing', null)") }},
            {{ claim('waters', 'location', 'waters') }},
            {{ claim('time_of_day', 'light', 'time_of_day') }},
            {%- for field in ['wind_speed', 'wave_height'] %}
            {{ claim(field, field, 'if(is_sound_' ~ field ~ ', ' ~ field ~ ', null)',
                'if(is_sound_' ~ field ~ ", null, 'impossible " ~ field | replace('_', ' ') ~ "')") }},
            {%- endfor %}
            {%- for field in ['place', 'consequences', 'deaths', 'injuries', 'loss_of_life', 'injury', 'total_loss', 'pollution'] %}
            {{ claim(field, field, field) }},
            {%- endfor %}
        ], recursive := true)
    from records
),

of_ships as (
    select
        record_no,
        source,
        reference,
        slots.slot,
        ship_no = 0 as is_described,
        unnest([
            {{ claim('name', 'name', 'name') }},
            {{ claim('name_key', 'null', 'name_key') }},
            {{ claim('imo', 'delivered_imo', 'imo', "if(imo is null, 'not a valid IMO number', null)") }},
            {{ claim('mmsi', 'delivered_mmsi', 'mmsi', "if(mmsi is null, 'not a ship''s MMSI', null)") }},
            {{ claim('flag', 'delivered_flag', 'flag', "if(has_unaligned_flags, 'not one flag for each ship', null)") }},
            {{ claim('ship_type', 'delivered_ship_type', 'ship_type',
                "if(has_unaligned_ship_types, 'not one type for each ship', null)") }},
            {{ claim('class_society', 'delivered_class_society', 'class_society') }},
            {{ claim('gross_tonnage', 'delivered_gross_tonnage', 'gross_tonnage',
                "case when has_thousands_mark then 'the point marks thousands' when gross_tonnage is null then 'impossible tonnage' end") }},
            {{ claim('year_built', 'delivered_year_built', 'year_built',
                "if(year_built is null, 'built before 1800 or after the accident', null)") }},
        ], recursive := true)
    from {{ ref('int_record_ships') }}
    left join {{ ref('int_record_ship_slots') }} as slots using (record_no, ship_no)
),

of_variables as (
    select
        record_no,
        source,
        reference,
        if(cells.ship_no is null, 'accident', slots.slot) as slot,
        false as is_described,
        cells.field,
        cells.words as delivered,
        case when kind = 'category' then words.state when fault is null then number::varchar end as value,
        fault as rule
    from {{ ref('int_record_cells') }} as cells
    inner join worded using (delivery, "row")
    left join {{ ref('int_record_ship_slots') }} as slots using (record_no, ship_no)
    left join words on cells.vocabulary = words.field and cells.words = words.words
),

claims as (
    from of_accidents
    union all by name
    select
        * exclude (is_described) replace (
            if(slot is null, null, value) as value,
            case
                when slot is not null then rule
                when is_described then 'cannot tell which ship it describes'
                else 'a later release no longer lists this ship'
            end as rule
        )
    from (from of_ships union all by name from of_variables)
),

-- Catch-alls, which say less than any other word for the same thing.
vague as (
    select field, words, true as is_vague
    from words
    where field in ('ship_type', 'accident_type') and (
        state = 'other'
        or ' ' || {{ plain_words('words') }} || ' ' in (select term from {{ ref('int_vocabulary') }} where field = 'vague')
    )
)

select claims.*, records.release_no, records.delivery_no, is_vague is true as is_vague
from claims
inner join {{ ref('int_accident_records') }} as records using (record_no)
left join vague on claims.field = vague.field and claims.delivered = vague.words
where value is not null or (delivered is not null and rule is not null)
