-- A GISIS record lists all its ships. Other sources may give each a row, so there a file's rows make one list.
with lists as (
    select *, if(source = 'gisis', record_no, max(record_no) over (partition by delivery_no, reference)) as list_no
    from {{ ref('int_record_ships') }}
    where ship_no > 0
),

listed as (
    select
        *,
        row_number() over (partition by list_no order by record_no desc, ship_no) as place,
        count(*) over list as ships,
        count(name) over list + count(imo) over list > 0 as names_a_ship,
        imo is null and name_key is null as is_anonymous,
        min(imo) over (partition by list_no, name_key) as imo_of_name,
        ' ' || {{ plain_words('name') }} || ' ' as name_words,
        regexp_extract_all(name_words, '\d+|\b[ivx]+ $') as name_numbers
    from lists
    window list as (partition by list_no)
),

-- The ships of a reference are those of the latest list that names any. A source that keys its ships may spread
-- them over files, and then all count.
rostered as (
    select
        *,
        case
            when ship_key is not null then 'key ' || ship_key
            when imo is not null then 'imo ' || imo
            when name_key is not null then coalesce('imo ' || imo_of_name, 'name ' || name_key)
            else 'number ' || place
        end as slot
    from listed
    qualify
        ship_key is not null
        or dense_rank() over (partition by source, reference order by ship_key is null, names_a_ship desc, list_no desc) = 1
),

roster as (
    select *, count(distinct slot) over (partition by source, reference) as slots from rostered
),

candidates as (
    select
        listed.record_no,
        listed.ship_no,
        roster.slot,
        case
            when listed.list_no = roster.list_no then if(listed.place = roster.place, 1, null)
            when listed.ship_key != roster.ship_key then null
            when listed.ship_key = roster.ship_key or listed.imo = roster.imo then 2
            when listed.imo != roster.imo then null
            when listed.name_key = roster.name_key then 3
            -- Another name is another ship, unless it only mends a letter or two, or adds a word. Sisters differ by number.
            when listed.name_numbers != roster.name_numbers and [] not in (listed.name_numbers, roster.name_numbers) then null
            when damerau_levenshtein(listed.name_key, roster.name_key) > if(length(roster.name_key) < 10, 1, 2)
                and not contains(listed.name_words, roster.name_words) and not contains(roster.name_words, listed.name_words) then null
            when listed.ships = 1 and roster.slots = 1 then 4
            when listed.ships = roster.ships and listed.place = roster.place
                and (listed.name is null or roster.name is null or listed.is_anonymous and roster.is_anonymous) then 5
        end as strength
    from listed
    inner join roster using (source, reference)
),

matched as (
    select record_no, ship_no, first(slot order by strength, slot) as slot
    from candidates
    where strength is not null
    group by all
),

known as (
    select source, reference, slot, count(imo) > 0 as has_imo, arg_max(ship_type, (record_no, ship_no)) as ship_type
    from matched
    inner join listed using (record_no, ship_no)
    group by source, reference, slot
),

-- The ships of each record, with what all releases tell of them. One that was dropped since has no slot.
own as (
    select distinct
        record_no,
        slot,
        if(slot is null, ship_no, 0) as dropped_no,
        coalesce(known.has_imo, listed.imo is not null) as has_imo,
        known.ship_type
    from listed
    left join matched using (record_no, ship_no)
    left join known using (source, reference, slot)
),

-- The legacy layout describes one ship without saying which. It gets a slot only if a single ship fits.
fits as (
    select
        record_no,
        own.slot,
        count(*) over record = 1 or (
            (described.ship_type = own.ship_type) is not false
            and case
                when described.ship_type = own.ship_type then true
                when described.gross_tonnage < 100 then not own.has_imo
                -- Size alone would not do: old records list some big ships without their number.
                when described.gross_tonnage >= 500 and bool_or(described.ship_type = own.ship_type) over record
                    then own.has_imo
                else true
            end
        ) is true as does_fit
    from {{ ref('int_record_ships') }} as described
    inner join own using (record_no)
    where described.ship_no = 0
    window record as (partition by record_no)
)

select record_no, ship_no, slot from matched
union all
select record_no, 0, min(slot) from fits where does_fit group by record_no having count(*) = 1 and count(slot) = 1
