# How the districts and counties of one year map to another's. us_levels.yaml says when lines changed.
format_version: 1

districts:
  # No pinned file has the outlines of some states' districts in 2012-21. Two unconfirmed lists
  # stand in, only to start a frame's fit and to fill covariates. Both are tested against counts.
  # The first is the district of 2018 that is most like each earlier one, if not its namesake.
  most_like_in_2018:
    FL: {21: 22, 22: 21}
    PA: {1: 2, 2: 3, 3: 16, 4: 10, 5: 15, 7: 5, 8: 1, 9: 13, 10: 12, 11: 9, 12: 17, 13: 4, 14: 18,
         15: 7, 16: 11, 17: 8, 18: 14}
  # The second is the counties that each district of 2020 held, in whole or part.
  counties_in_2020:
    NC-01: [Bertie, Edgecombe, Gates, Greene, Halifax, Hertford, Martin, Nash, Northampton, Pitt,
            Vance, Warren, Washington, Wayne, Wilson]
    NC-02: [Wake]
    NC-03: [Beaufort, Camden, Carteret, Chowan, Craven, Currituck, Dare, Duplin, Hyde, Jones,
            Lenoir, Onslow, Pamlico, Pasquotank, Perquimans, Pitt, Tyrrell]
    NC-04: [Chatham, Durham, Franklin, Granville, Orange, Vance, Wake]
    NC-05: [Alexander, Alleghany, Ashe, Burke, Caldwell, Catawba, Cleveland, Gaston, Rutherford,
            Watauga, Wilkes]
    NC-06: [Forsyth, Guilford]
    NC-07: [Bladen, Brunswick, Columbus, Harnett, Johnston, New Hanover, Pender, Sampson]
    NC-08: [Cabarrus, Cumberland, Harnett, Lee, Montgomery, Moore, Stanly]
    NC-09: [Anson, Hoke, Mecklenburg, Moore, Richmond, Robeson, Scotland, Union]
    NC-10: [Catawba, Forsyth, Iredell, Lincoln, Rockingham, Stokes, Surry, Yadkin]
    NC-11: [Avery, Buncombe, Cherokee, Clay, Graham, Haywood, Henderson, Jackson, Macon, Madison,
            McDowell, Mitchell, Polk, Rutherford, Swain, Transylvania, Yancey]
    NC-12: [Mecklenburg]
    NC-13: [Alamance, Caswell, Chatham, Davidson, Davie, Iredell, Lee, Person, Randolph, Rowan]

counties:
  # A county has today's code in every year, and a city that has joined one counts with it.
  current_codes:
    "02270": "02158"  # Wade Hampton is Kusilvak
    "12025": "12086"  # Dade is Miami-Dade
    "46113": "46102"  # Shannon is Oglala Lakota
    "51515": "51019"  # Bedford city
    "51560": "51005"  # Clifton Forge
  # By the first year of the new codes in census tables: each old county's people in 2020, by the
  # new one that they live in. They add up to the census's counts for the new ones.
  redrawn:
    2020:
      "02261": {"02063": 7102, "02066": 2617}
    2022:
      "09001": {"09120": 325778, "09140": 40869, "09190": 590772}
      "09003": {"09110": 827245, "09140": 60833, "09160": 11420}
      "09005": {"09140": 54326, "09160": 101083, "09190": 29777}
      "09007": {"09130": 164245}
      "09009": {"09140": 294348, "09170": 570487}
      "09011": {"09130": 9980, "09150": 2570, "09180": 256005}
      "09013": {"09110": 149003, "09150": 785}
      "09015": {"09150": 91993, "09180": 24425}
  # Results of 2000 that are for other ground: Broomfield was cut from four counties in 2001, and
  # Alleghany took in Clifton Forge.
  other_ground_in_2000: ["08001", "08013", "08059", "08123", "51005"]
