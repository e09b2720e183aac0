import {parseFloor, type Floor} from '../setup/floors.js';
import type {Setup} from '../setup/setup.js';
import type {Path} from './document.js';
import type {ChangesData} from './schema.js';

type Amount = string | number;
type WrittenFloors = Amount | readonly Amount[] | Readonly<Record<string, Amount | null>>;

/** Runs some work, and blames any mistake that it finds on the key at that path. */
type Within = <Result>(inner: Path, work: () => Result) => Result;

function readFloors(written: WrittenFloors, route: Path, within: Within): Floor[] {
	if (typeof written !== 'object') {
		return [within(route, () => parseFloor(String(written)))];
	}

	return Array.isArray(written)
		? written.map((text, index) => within([...route, index], () => parseFloor(String(text))))
		: Object.entries(written)
				.filter(([, amount]) => amount !== null)
				.map(([group, amount]) =>
					within([...route, group], () => parseFloor(`${group}=${amount}`)),
				);
}

/** The parts of a setup that say what the services are, and how they stand at the start. */
export function changeServices(
	setup: Setup,
	{services, options = {}, left_open: leftOpen}: ChangesData,
	within: Within,
): Partial<Setup> {
	const {min_serving: written, drained} = options;
	const needs = Array.isArray(services) ? [] : readFloors(services ?? {}, ['services'], within);
	const floors =
		written === undefined
			? (setup.minServing ?? [])
			: readFloors(written ?? [], ['options', 'min_serving'], within);
	return {
		...(services && {services: Array.isArray(services) ? services : Object.keys(services)}),
		...((needs.length > 0 || written !== undefined) && {
			minServing: written === undefined ? [...floors, ...needs] : [...needs, ...floors],
		}),
		...(drained !== undefined && {drained: [drained ?? []].flat()}),
		...(leftOpen && {
			leftOpen: leftOpen.map(({host, pair, affects}) => ({
				host,
				effect: {pair, affects, direction: 'out'},
			})),
		}),
	};
}
