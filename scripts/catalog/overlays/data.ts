import { app, bearer, clientCredentials, inCategory, keys, NO_AUTH, type Overlay } from '../overlay.ts';

export const data: Overlay[] = [
  ...inCategory('news & lifestyle', [
    app(
      [
        'nytimes.com/article_search',
        'nytimes.com/archive',
        'nytimes.com/books_api',
        'nytimes.com/most_popular_api',
        'nytimes.com/timeswire',
        'nytimes.com/top_stories',
      ],
      'nytimes',
      'The New York Times',
      'Articles, top stories and best sellers.',
      { baseUrl: 'https://api.nytimes.com' },
    ),
    app('wikimedia.org', 'wikimedia', 'Wikimedia', 'Page views and edit statistics of Wikipedia.', {
      auth: NO_AUTH,
      only: /^GET/,
    }),
    app('ticketmaster.com/discovery', 'ticketmaster', 'Ticketmaster', 'Events, attractions and venues.', {
      baseUrl: 'https://app.ticketmaster.com',
      auth: keys('query apikey'),
    }),
    app('spoonacular.com', 'spoonacular', 'spoonacular', 'Recipes, nutrition and meal plans.'),
    app('bigoven.com', 'bigoven', 'BigOven', 'Recipes and grocery lists.'),
    app('wordnik.com', 'wordnik', 'Wordnik', 'Definitions and examples of English words.'),
    app('quotes.rest', 'they_said_so', 'They Said So', 'Quotations.'),
    app('pressassociation.io', 'pa_tv', 'PA Media TV', 'Television listings.'),
    app('canada-holidays.ca', 'canada_holidays', 'Canada Holidays', 'Public holidays by province.'),
  ]),
  ...inCategory('maps & travel', [
    app(
      ['tomtom.com/search', 'tomtom.com/routing', 'tomtom.com/maps'],
      'tomtom',
      'TomTom',
      'Geocoding, routes and map tiles.',
      { baseUrl: 'https://api.tomtom.com' },
    ),
    app('graphhopper.com', 'graphhopper', 'GraphHopper', 'Routes, geocoding and fleet planning.'),
    app('ideal-postcodes.co.uk', 'ideal_postcodes', 'Ideal Postcodes', 'UK addresses and postcodes.', {
      auth: keys('query api_key'),
      without: /\/keys\//,
    }),
    app('tfl.gov.uk', 'tfl', 'Transport for London', 'Arrivals, journeys and line status.', {
      baseUrl: 'https://api.tfl.gov.uk',
      auth: keys('query app_key'),
    }),
    app(
      [
        'wmata.com/rail-station',
        'wmata.com/rail-realtime',
        'wmata.com/bus-route',
        'wmata.com/bus-realtime',
        'wmata.com/incidents',
      ],
      'wmata',
      'Washington Metro',
      'Trains, buses and incidents.',
      { baseUrl: 'https://api.wmata.com', only: /\/json\// },
    ),
    app('bkk.hu', 'bkk', 'BKK FUTÁR', 'Public transport in Budapest.'),
    app('lufthansa.com/public', 'lufthansa', 'Lufthansa', 'Flight status, schedules and airports.', {
      auth: clientCredentials('https://api.lufthansa.com/v1/oauth/token'),
    }),
    app('highwaysengland.co.uk', 'webtris', 'National Highways WebTRIS', 'Traffic counts on English roads.', {
      baseUrl: 'https://webtris.nationalhighways.co.uk/api',
    }),
  ]),
  ...inCategory('weather & energy', [
    app('weatherbit.io', 'weatherbit', 'Weatherbit', 'Forecasts, history and air quality.', {
      auth: keys('query key'),
    }),
    app(
      'visualcrossing.com/weather',
      'visual_crossing',
      'Visual Crossing',
      'Weather forecasts and history.',
      { auth: keys('query key') },
    ),
    app('meteosource.com', 'meteosource', 'Meteosource', 'Forecasts, air quality and weather maps.', {
      baseUrl: 'https://www.meteosource.com/api/v1/premium',
      auth: keys('query key'),
    }),
    app('corrently.io', 'corrently', 'Corrently', 'Green power forecasts and tariffs in Germany.'),
    app('climate.com', 'climate_fieldview', 'Climate FieldView', 'Fields, planting and harvests.', {
      auth: keys('header X-Api-Key', 'header Authorization Bearer'),
    }),
  ]),
  ...inCategory('finance & property', [
    app('rentcast.io', 'rentcast', 'RentCast', 'US property records, rents and values.'),
    app('simplyrets.com', 'simplyrets', 'SimplyRETS', 'Real estate listings.'),
    app(
      'portfoliooptimizer.io',
      'portfolio_optimizer',
      'Portfolio Optimizer',
      'Analysis of investment portfolios.',
      { reads: /^POST/ },
    ),
    app('nfusionsolutions.biz', 'nfusion', 'nFusion Solutions', 'Prices of metals and currencies.'),
    app('apigee.net/marketcheck-cars', 'marketcheck', 'MarketCheck', 'Listings and prices of cars.', {
      baseUrl: 'https://api.marketcheck.com/v2',
      auth: keys('query api_key'),
    }),
    app('neutrinoapi.net', 'neutrino', 'Neutrino API', 'Checks of emails, phones, addresses and cards.', {
      auth: keys('header api-key', 'header user-id'),
    }),
  ]),
  ...inCategory('government & research', [
    app('fec.gov', 'openfec', 'OpenFEC', 'US campaign finance.', {
      baseUrl: 'https://api.open.fec.gov/v1',
      auth: keys('header X-Api-Key'),
    }),
    app('openstates.org', 'open_states', 'Open States', 'Bills and legislators of US states.', {
      baseUrl: 'https://v3.openstates.org',
      auth: keys('query apikey'),
    }),
    app('parliament.uk/members', 'uk_parliament', 'UK Parliament', 'Members, constituencies and votes.', {
      baseUrl: 'https://members-api.parliament.uk',
    }),
    app('epa.gov/echo', 'epa_echo', 'EPA ECHO', 'Environmental compliance of US facilities.', {
      only: /^GET/,
    }),
    app('schooldigger.com', 'schooldigger', 'SchoolDigger', 'US schools and their rankings.', {
      auth: keys('query appKey', 'query appID'),
    }),
    app('figshare.com', 'figshare', 'figshare', 'Research articles and data sets.'),
    app('osf.io', 'osf', 'Open Science Framework', 'Research projects, preprints and files.', {
      baseUrl: 'https://api.osf.io/v2',
      auth: bearer('Make a token at https://osf.io/settings/tokens.'),
    }),
    app('europeana.eu', 'europeana', 'Europeana', 'The collections of European museums and libraries.', {
      auth: keys('query wskey'),
    }),
    app('opendatasoft.com', 'opendatasoft', 'Opendatasoft', 'Public data sets and their records.', {
      auth: NO_AUTH,
    }),
    app('mcw.edu', 'rat_genome_database', 'Rat Genome Database', 'Genes, variants and their annotations.'),
  ]),
  ...inCategory('sports & gaming', [
    app(
      'sportsdata.io/nfl-v3-scores',
      'sportsdataio',
      'SportsDataIO',
      'NFL scores, schedules and standings.',
      { baseUrl: 'https://api.sportsdata.io/v3/nfl/scores' },
    ),
    app(
      'collegefootballdata.com',
      'college_football_data',
      'College Football Data',
      'Games, plays and ratings.',
      { auth: bearer() },
    ),
    app('theracingapi.com', 'the_racing_api', 'The Racing API', 'Horse racing cards and results.'),
    app('thebluealliance.com', 'the_blue_alliance', 'The Blue Alliance', 'FIRST Robotics teams and matches.'),
    app('pandascore.co', 'pandascore', 'PandaScore', 'Esports matches, teams and players.'),
    app('rawg.io', 'rawg_video_games_database', 'RAWG', 'Video games, platforms and studios.', {
      auth: keys('query key'),
    }),
    app('bungie.net', 'bungie', 'Bungie', 'Destiny 2 profiles, items and clans.', {
      auth: keys('header X-API-Key'),
    }),
    app('evetech.net', 'eve_online', 'EVE Online', 'Characters, markets and the universe.', {
      auth: bearer('Paste an access token from EVE single sign-on.'),
    }),
    app('spacetraders.io', 'spacetraders', 'SpaceTraders', 'Ships, markets and contracts of the game.', {
      credentials: /register/,
    }),
    app('dnd5eapi.co', 'dnd5e', 'D&D 5e API', 'Spells, monsters and rules.'),
    app('tcgdex.net', 'tcgdex', 'TCGdex', 'Pokémon cards and sets.'),
    app('dodo.ac', 'nookipedia', 'Nookipedia', 'Villagers and items of Animal Crossing.', {
      auth: keys('header X-API-KEY'),
    }),
  ]),
];
