import {
  app,
  basic,
  bearer,
  clientCredentials,
  inCategory,
  keys,
  type Overlay,
  oauth,
  perAccount,
} from '../overlay.ts';

const EBAY_SCOPES = ['', '/sell.fulfillment', '/sell.account', '/sell.marketing']
  .map((scope) => `https://api.ebay.com/oauth/api_scope${scope}`)
  .join(' ');

export const commerce: Overlay[] = [
  ...inCategory('payments', [
    app('squareup.com', 'square', 'Square', 'Payments, orders, catalog and customers.', {
      auth: oauth(
        'https://connect.squareup.com/oauth2/authorize',
        'https://connect.squareup.com/oauth2/token',
        'MERCHANT_PROFILE_READ CUSTOMERS_READ CUSTOMERS_WRITE ITEMS_READ ITEMS_WRITE ORDERS_READ ORDERS_WRITE PAYMENTS_READ PAYMENTS_WRITE INVOICES_READ INVOICES_WRITE',
        { encoding: 'json', directions: 'Copy an access token from https://developer.squareup.com/apps.' },
      ),
      without: / \/(v1|mobile)\//,
      reads: /\/(search[\w-]*|batch-retrieve)$/,
    }),
    app(
      'adyen.com/ManagementService-v3',
      'adyen',
      'Adyen',
      'Merchant accounts, stores, terminals and webhooks.',
      { baseUrl: 'https://management-live.adyen.com/v3', credentials: /apiCredentials|generate/ },
    ),
    app('klarna.com', 'klarna', 'Klarna', 'Payment sessions and orders.', {
      auth: basic('User name', 'Password'),
    }),
    app('beanstream.com', 'bambora', 'Bambora North America', 'Card payments and payment profiles.', {
      baseUrl: 'https://api.na.bambora.com/v1',
      auth: keys('header Authorization Passcode'),
    }),
    app('qualpay.com', 'qualpay', 'Qualpay', 'Card authorizations, captures and refunds.', {
      baseUrl: 'https://api.qualpay.com/pg',
    }),
    app('nowpayments.io', 'nowpayments', 'NOWPayments', 'Payments in cryptocurrency.', {
      auth: keys('header x-api-key'),
    }),
    app(
      'payments.service.gov.uk/payments',
      'govuk_pay',
      'GOV.UK Pay',
      'Payments and refunds for UK public services.',
      { auth: bearer() },
    ),
    app('velopayments.com', 'velo', 'Velo Payments', 'Payouts to suppliers and workers.', {
      baseUrl: 'https://api.velopayments.com',
      auth: clientCredentials('https://api.velopayments.com/v1/authenticate', 'basic'),
    }),
    app('netlicensing.io', 'labs64_netlicensing', 'Labs64 NetLicensing', 'Software licences and licensees.'),
  ]),
  ...inCategory('banking', [
    app('plaid.com', 'plaid', 'Plaid', 'Bank accounts, balances and transactions.', {
      auth: keys('header PLAID-SECRET', 'header PLAID-CLIENT-ID'),
      headers: { 'plaid-version': '2020-09-14' },
      credentials: /token|\/sandbox\//,
      reads: /\/(get|list|search|get_by_id)$/,
    }),
    app('increase.com', 'increase', 'Increase', 'Bank accounts, transfers and cards.', {
      credentials: /\/cards\/.*\/details|oauth/,
      without: /\/simulations\//,
    }),
    app('up.com.au', 'up_bank', 'Up', 'Accounts and transactions at the Australian bank.'),
    app('yodlee.com', 'yodlee', 'Yodlee', 'Linked financial accounts and transactions.', {
      baseUrl: 'https://production.api.yodlee.com/ysl',
      auth: bearer('Paste an access token.'),
      headers: { 'api-version': '1.1' },
    }),
  ]),
  ...inCategory('ecommerce', [
    app(
      [
        'ebay.com/sell-fulfillment',
        'ebay.com/sell-account',
        'ebay.com/sell-marketing',
        'ebay.com/commerce-taxonomy',
      ],
      'ebay',
      'eBay',
      'Orders, policies and promotions of a seller.',
      {
        baseUrl: 'https://api.ebay.com',
        auth: oauth(
          'https://auth.ebay.com/oauth2/authorize',
          'https://api.ebay.com/identity/v1/oauth2/token',
          EBAY_SCOPES,
          { clientAuth: 'basic' },
        ),
      },
    ),
    app('vtex.local/Catalog-API', 'vtex', 'VTEX', 'Products, brands and categories of a store.', {
      ...perAccount('https://{account}.vtexcommercestable.com.br', 'acme'),
      auth: keys('header X-VTEX-API-AppToken', 'header X-VTEX-API-AppKey'),
    }),
    app('jumpseller.com', 'jumpseller', 'Jumpseller', 'Products, orders and customers of a store.', {
      auth: keys('query authtoken', 'query login'),
    }),
    app('api2cart.com', 'api2cart', 'API2Cart', 'Orders and products of many shop systems.', {
      auth: keys('header x-api-key', 'header x-store-key'),
    }),
    app('akeneo.com', 'akeneo', 'Akeneo', 'Product information and families.', {
      ...perAccount('https://{subdomain}.cloud.akeneo.com', 'acme'),
      auth: bearer('Paste the access token of an app.'),
    }),
    app('billbee.io', 'billbee', 'Billbee', 'Orders and stock across marketplaces.', {
      auth: keys('header X-Billbee-Api-Key', 'header Authorization Basic'),
    }),
    app('beezup.com', 'beezup', 'BeezUP', 'Product feeds and marketplace orders.'),
    app('reverb.com', 'reverb', 'Reverb', 'Listings and orders of musical gear.', {
      auth: bearer(),
      headers: { 'accept-version': '3.0' },
    }),
    app('izettle.com/products', 'zettle', 'Zettle', 'The product library of a point of sale.'),
    app('shop-pro.jp', 'color_me_shop', 'Color Me Shop', 'App charges and script tags of Japanese shops.'),
    app('just-eat.co.uk', 'just_eat', 'Just Eat', 'Orders, menus and deliveries of restaurants.'),
    app(
      'openchannel.io/market',
      'openchannel',
      'OpenChannel',
      'Apps, reviews and developers of a marketplace.',
    ),
    app('ean-search.org', 'ean_search', 'EAN-Search', 'Products by barcode.'),
  ]),
  ...inCategory('shipping', [
    app('shipengine.com', 'shipengine', 'ShipEngine', 'Rates, labels and tracking across carriers.'),
    app(
      'royalmail.com/click-and-drop',
      'royal_mail',
      'Royal Mail Click & Drop',
      'Orders, labels and manifests.',
      { baseUrl: 'https://api.parcel.royalmail.com/api/v1' },
    ),
    app('fulfillment.com', 'fulfillment_com', 'Fulfillment.com', 'Warehouse orders, stock and returns.'),
    app('here.com/tracking', 'here_tracking', 'HERE Tracking', 'Trackers, shipments and geofences.'),
  ]),
  ...inCategory('identity & fraud', [
    app('truora.com', 'truora', 'Truora', 'Background checks in Latin America.'),
    app(
      ['fraudlabspro.com/fraud-detection', 'fraudlabspro.com/sms-verification'],
      'fraudlabs_pro',
      'FraudLabs Pro',
      'Fraud screening of orders.',
      { baseUrl: 'https://api.fraudlabspro.com', auth: keys('query key') },
    ),
    app('greip.io', 'greip', 'Greip', 'Checks of addresses, cards and phone numbers.', {
      auth: keys('query key'),
    }),
  ]),
];
