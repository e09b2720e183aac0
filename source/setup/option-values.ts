import {usageError} from './fault-flags.js';

/** A time with no zone is in UTC, so that a run is the same on every machine. */
export function parseClock(text?: string): string | undefined {
	if (text === undefined) {
		return undefined;
	}

	const [, day, time = '00:00', zone = 'Z'] =
		/^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ??
		[];
	const date = new Date(`${day}T${time}${zone}`);
	// Date reads 30 February as a day in March.
	const isRealDay = () => new Date(`${day}T00:00Z`).toISOString().startsWith(day!);
	if (Number.isNaN(date.getTime()) || !isRealDay()) {
		throw usageError(`--clock takes a time such as 2026-03-01T22:30, not "${text}".`);
	}

	return date.toISOString().replace('.000', '');
}

export function parseVersion(text?: string): string | undefined {
	if (text !== undefined && !/^\d+\.\d+(\.\d+\w*)?$/.test(text)) {
		throw usageError(`--ansible-version takes a release such as 2.18.6, not "${text}".`);
	}

	return text;
}
