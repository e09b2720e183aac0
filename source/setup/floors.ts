import {usageError} from './fault-flags.js';

/** How many hosts must serve: a number, a share of the hosts, or more than half of them. */
export type FloorAmount = number | `${number}%` | 'majority';

/** What `--min-serving` gives. Without a group it is for the fleet. */
export type Floor = {readonly group?: string; readonly amount: FloorAmount};

export const floorForm = '[GROUP=]N|N%|majority';

function parseAmount(text: string): FloorAmount | undefined {
	if (/^\d{1,9}$/.test(text)) {
		return Number(text);
	}

	const share = Number(/^(\d+(?:\.\d+)?) ?%$/.exec(text)?.[1]);
	if (share <= 100) {
		return `${share}%`;
	}

	return text.toLowerCase() === 'majority' ? 'majority' : undefined;
}

export function parseFloor(text: string): Floor {
	const equals = text.lastIndexOf('=');
	const group = equals === -1 ? undefined : text.slice(0, equals).trim();
	const amount = parseAmount(text.slice(equals + 1).trim());
	if (amount === undefined || group === '') {
		throw usageError(
			`--min-serving takes a number of hosts, a percentage up to 100% or "majority", not "${text}".`,
			'For one group, put its name first, as in --min-serving web=75%.',
		);
	}

	return group === undefined ? {amount} : {group, amount};
}

export const formatFloor = ({group, amount}: Floor): string =>
	group === undefined ? String(amount) : `${group}=${amount}`;

/** The number of hosts that an amount comes to, in a group of this size. Shares round up. */
export function hostsNeeded(amount: FloorAmount, size: number): number {
	if (amount === 'majority') {
		return Math.floor(size / 2) + 1;
	}

	return typeof amount === 'number' ? amount : Math.ceil((Number.parseFloat(amount) * size) / 100);
}
