// Playwright's own server runs these tools, so only the test against it gives evidence.
export default { tests: ['test/toolkits/playwright.full.test.ts'] };
