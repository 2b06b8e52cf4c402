export async function learnPage() {}
