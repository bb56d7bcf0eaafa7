export const triggers = '';
