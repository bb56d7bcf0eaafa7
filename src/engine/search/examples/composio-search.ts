export const COMPOSIO_SEARCH = {
  WEB:
    'search the web; look it up online; google it; find the latest news; ' +
    'research a topic on the internet; find articles or documentation online; do a web search',
  FETCH_URL_CONTENT:
    'read this url; fetch a web page; get the text of the article at a link; summarize the website; ' +
    'open the link; scrape a site',
};
