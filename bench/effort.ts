import {parseArgs} from 'node:util';

export const {values: flags, positionals: chosenGroups} = parseArgs({
	options: {full: {type: 'boolean', default: false}, smoke: {type: 'boolean', default: false}},
	allowPositionals: true,
});

/** How much work to do. `--smoke` does the least that shows that a group runs. */
export function byEffort<Amount>(amounts: {smoke: Amount; usual: Amount; full?: Amount}): Amount {
	const {smoke, usual, full = usual} = amounts;
	return flags.smoke ? smoke : flags.full ? full : usual;
}
