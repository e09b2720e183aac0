import type {Position} from './position.js';

/** The statuses that ansible-playbook exits with. */
export const exitCodes = {
	ok: 0,
	error: 1,
	hostsFailed: 2,
	usage: 2,
	hostsUnreachable: 4,
	parseError: 4,
	badOption: 5,
	playBroken: 8,
	interrupted: 99,
	killed: 143,
	unexpected: 250,
} as const;

/** Something worth telling the user about their input. */
export type Notice = {readonly message: string; readonly at?: Position; readonly hint?: string};

/** Bad input. It is shown with its line, a caret and the hint, never with a stack. */
export class InputError extends Error implements Notice {
	at?: Position;
	readonly hint?: string;
	readonly exitCode: number;

	constructor(message: string, details: {at?: Position; hint?: string; exitCode?: number} = {}) {
		super(message);
		this.at = details.at;
		this.hint = details.hint;
		this.exitCode = details.exitCode ?? exitCodes.error;
	}
}
