/** Why a mend does not fit a playbook, as a clause that follows "because". */
export class CannotMend extends Error {}
