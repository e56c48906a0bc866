package shop;

class Stock {
    String reserve(long number) throws InterruptedException {
        String shelf = lookUp(number);
        return shelf;
    }

    /** The sleep stands for a database. */
    private String lookUp(long number) throws InterruptedException {
        Thread.sleep(8);
        return "shelf " + number % 64;
    }
}
