-- Flat-earth geometry, good over the few miles between two ships.
create macro miles_per_degree_east(latitude) as 60 * greatest(cos(radians(latitude)), 0.01);
create macro miles_east(latitude, longitude, to_latitude, to_longitude) as
    (to_longitude - longitude - 360 * floor((to_longitude - longitude + 180) / 360))
    * miles_per_degree_east((latitude + to_latitude) / 2);
create macro tile_of(degrees) as floor(degrees * 20)::integer;

create macro floor_time(moment, minutes) as
    make_timestamp(epoch_us(moment) - epoch_us(moment) % (minutes * 60000000::bigint));
create macro period_of(moment) as floor_time(moment, getvariable('period_hours') * 60);

create macro code_of(text, code_of_word) as nullif(coalesce(try_cast(replace(text, ',', '.') as integer), code_of_word), 0);
-- In these families of codes, a last digit of 1 to 4 declares hazardous cargo of category A to D. The standard gives
-- 21 and 22 to wing-in-ground craft, but the ships that send them are tugs, and NOAA lists them so.
create macro hazard_of(code) as
    case when code // 10 in (2, 4, 6, 7, 8, 9) and code % 10 between 1 and 4 and code not in (21, 22) then code % 10 end;
