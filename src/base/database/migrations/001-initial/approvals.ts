export const approvals = '';
