import {exitCodes, InputError} from '../../base/input-error.js';
import type {Setting} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {isList, toText} from '../../template/convert.js';
import {Float, type Value} from '../../template/values.js';

function sizeOf(value: Value, total: number, {at}: Setting): number {
	const text =
		value instanceof Float
			? String(Math.trunc(value.value))
			: toText(typeof value === 'boolean' ? Number(value) : value);
	const [, digits, percent] = /^\s*([+-]?\d+)\s*(%?)$/.exec(text) ?? [];
	if (digits === undefined) {
		throw new InputError(`serial cannot be "${text}".`, {
			at,
			hint: 'Give a whole number, a percentage such as "25%", or a list of them.',
			exitCode: exitCodes.unexpected,
		});
	}

	const size = percent ? Math.trunc((Number(digits) / 100) * total) || 1 : Number(digits);
	return size > 0 ? size : total;
}

/**
 * Cuts hosts into batches. The last size repeats, and a size of zero or less takes all that are
 * left.
 */
export function cutBatches(
	hosts: readonly Host[],
	serial: Setting | undefined,
): Array<readonly Host[]> {
	const written = serial?.value ?? [];
	const sizes = isList(written) ? written : [written];
	if (!serial || sizes.length === 0) {
		return hosts.length > 0 ? [hosts] : [];
	}

	const batches: Host[][] = [];
	let size = 0;
	for (let start = 0; start < hosts.length; start += size) {
		if (batches.length < sizes.length) {
			size = sizeOf(sizes[batches.length]!, hosts.length, serial);
		}

		batches.push(hosts.slice(start, start + size));
	}

	return batches;
}
