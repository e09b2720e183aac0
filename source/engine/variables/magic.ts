import type {Config} from '../../project/config/read-config.js';
import {fromJson} from '../../template/convert.js';
import {versionVariable} from '../../base/releases/release.js';
import {cached} from '../../base/cached.js';
import {path} from '../../base/platform.js';
import type {Host, Inventory} from '../../project/project.js';
import type {Dict, Value, Variables} from '../../template/values.js';
import {hostNames} from '../../project/inventory/host-lists.js';
import type {RunOptions} from '../inputs.js';
import type {TagSelection} from '../play/tags.js';
import type {LiveLevel, Viewpoint} from './precedence.js';
import {clockVariable, hostsVariable} from './scope.js';

type Magic = (viewpoint: Viewpoint) => Value | undefined;

export function magicLevel(
	listed: Record<string, Magic>,
	unlisted: Record<string, Magic> = {},
): LiveLevel {
	const readers = new Map(Object.entries({...listed, ...unlisted}));
	return {
		readerOf: name => readers.get(name),
		names: viewpoint => Object.keys(listed).filter(name => listed[name]!(viewpoint) !== undefined),
	};
}

const groupDicts = new WeakMap<ReturnType<Inventory['groups']>, Dict>();

function groupsOf(inventory: Inventory): Dict {
	const groups = inventory.groups();
	return cached(
		groupDicts,
		groups,
		() => new Map([...groups].map(([name, hosts]) => [name, hostNames(hosts)])),
	);
}

const isAddress = (name: string) => /^[\d.]+$/.test(name) || name.includes(':');
const shortName = ({name}: Host) => (isAddress(name) ? name : name.split('.')[0]!);

function inventoryFolder({world, host}: Viewpoint): string | undefined {
	const file = host && world.inventory.sourceOf(host);
	return file && path.dirname(file);
}

/** What every host has, in `hostvars` too. */
export const hostMagic = magicLevel(
	{
		inventory_hostname: ({host}) => host?.name,
		inventory_hostname_short: ({host}) => host && shortName(host),
		inventory_file: ({world, host}) => host && world.inventory.sourceOf(host),
		inventory_dir: inventoryFolder,
		group_names: ({world, host}) =>
			host && world.program.interner.intern(world.inventory.groupNames(host)),
		groups: ({world: {inventory, program}}) =>
			inventory === program.project.inventory
				? groupsOf(inventory)
				: program.interner.intern(groupsOf(inventory)),
	},
	{
		[hostsVariable]: ({world}) => world.program.interner.intern(hostNames(world.inventory.hosts)),
		[clockVariable]: ({world}) =>
			world.sense('clock', world.program.startTime + Math.floor(world.clock)),
	},
);

export const playMagic = magicLevel({
	ansible_play_name: ({batch}) => batch?.play.run.name,
	ansible_play_hosts_all: ({batch}) => batch?.allInPlay(),
	ansible_play_hosts: ({world, batch}) => world.sense('play-hosts', batch?.activeInPlay()),
	ansible_play_batch: ({world, batch}) => world.sense('batch-hosts', batch?.activeInBatch()),
	play_hosts: ({world, batch}) => world.sense('batch-hosts', batch?.activeInBatch()),
});

/** What the command line tells every play. */
export function optionVariables(
	options: RunOptions,
	{
		version,
		tags,
		forks,
		inventories,
		config,
	}: {
		config: Config;
		version: string;
		tags: TagSelection;
		forks: number;
		inventories: readonly string[];
	},
): Variables {
	return new Map<string, Value>([
		['ansible_version', fromJson(versionVariable(version))],
		['ansible_check_mode', options.check ?? false],
		['ansible_diff_mode', config.alwaysDiffs],
		['ansible_verbosity', config.verbosity],
		['ansible_forks', forks],
		['ansible_run_tags', [...tags.only]],
		['ansible_skip_tags', [...tags.skip]],
		['ansible_inventory_sources', inventories],
		['ansible_playbook_python', '/usr/bin/python3'],
		...(options.limit === undefined ? [] : [['ansible_limit', options.limit] as const]),
	]);
}
