/** What stands where a secret was. */
export const REDACTED = "[redacted]"

/** A very short value is a placeholder, and blanking it out would garble ordinary text. */
export const mayBeSecret = (value: string): boolean => value.length >= 8

/** `text` with each of `secrets` blanked out, in their order. */
export const redact = (text: string, secrets: ReadonlyArray<string>): string =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text)
