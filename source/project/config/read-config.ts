import {isDeepStrictEqual} from '../../base/platform.js';
import type {Disk} from '../files/cached-files.js';
import type {ProjectSources} from '../project.js';
import {systemFolder, type GivenSetting, type SettingSources} from './setting-sources.js';
import {
	homeRule,
	settingRules,
	type SettingKey,
	type SettingRule,
	type SettingValues,
} from './settings.js';

/** Ansible's settings, as they are for one run. */
export type Config = SettingValues & {
	/** The file that was read, if any. */
	readonly path?: string;
	/** The settings that were given a value other than their default. */
	readonly changed: ReadonlyArray<GivenSetting & {readonly key: SettingKey}>;
};

const rules = Object.entries(settingRules) as Array<[SettingKey, SettingRule<unknown>]>;

export function readConfig(
	settings: SettingSources,
	disk: Disk,
	{sealedConfig, rolesPath = []}: ProjectSources,
): Config {
	const values = Object.fromEntries(
		rules.map(([key, rule]) => [key, settings.valueOf(rule)]),
	) as SettingValues;
	const changed = rules.flatMap(([key, rule]) => {
		const given = settings.given(rule) ?? settings.given(homeRule);
		const isChanged = given && !isDeepStrictEqual(values[key], settings.defaultOf(rule));
		return isChanged ? {...given, key} : [];
	});
	const systemInventory = `${systemFolder}/hosts`;
	const usesSystemInventory =
		!sealedConfig && !settings.given(settingRules.inventories) && disk.kindOf(systemInventory);
	return {
		...values,
		path: settings.file?.path,
		changed,
		inventories: usesSystemInventory ? [systemInventory] : values.inventories,
		rolesPath: [...rolesPath.map(name => disk.resolve(name)), ...values.rolesPath],
	};
}
