export const workbenches = '';
